import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Section } from './sections';
import css from './navigation.module.css';

interface Props {
  readonly sections: readonly Section[];
  readonly current: Section | undefined;
}

export function Navigation({ sections, current }: Props): ReactNode {
  return (
    <nav className={css.navigation} aria-label="Views">
      {sections.map(({ path, title, icon: Icon, badge: Badge }) => (
        <Link key={path} href={path} aria-current={path === current?.path ? 'page' : undefined}>
          <Icon size={17} />
          {title}
          {Badge && (
            <span className={css.badge}>
              <Badge />
            </span>
          )}
        </Link>
      ))}
    </nav>
  );
}
