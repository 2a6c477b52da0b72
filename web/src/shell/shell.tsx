import { useDocumentTitle } from '@mantine/hooks';
import { FlaskConical } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Redirect, useLocation } from 'wouter';
import { useStatus } from '../api/status';
import { Account } from './account';
import { Brand } from './brand';
import { ConnectionBanner } from './connection-banner';
import { Navigation } from './navigation';
import { NotShown } from './not-shown';
import { SECTIONS } from './sections';
import css from './shell.module.css';

export function Shell(): ReactNode {
  const status = useStatus();
  const [location] = useLocation();
  const sections = SECTIONS.filter(({ shownTo }) => shownTo(status));
  const current = SECTIONS.find(({ path }) => `${location}/`.startsWith(`${path}/`));
  useEffect(() => {
    scrollTo(0, 0);
  }, [current]);
  useDocumentTitle(`${current?.title ?? 'Not found'} · mcp-unifi`);
  if (location === '/') return <Redirect to="/overview" replace />;

  return (
    <div className={css.shell}>
      <aside className={css.side}>
        <Brand />
        <Navigation sections={sections} current={current} />
        <Account />
      </aside>
      <main>
        <ConnectionBanner />
        {status.simulated && (
          <p className={css.banner} data-tone="info">
            <FlaskConical size={14} />
            <span>
              <strong>Simulated data.</strong> No real console is read or changed.
            </span>
          </p>
        )}
        <div className={css.content}>
          {current && sections.includes(current) ? (
            <current.view />
          ) : (
            <NotShown section={current} />
          )}
        </div>
      </main>
    </div>
  );
}
