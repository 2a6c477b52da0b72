import type { ReactNode } from 'react';
import css from './plan.module.css';

/** A sentence of the server's. What others typed is in quotes there, and is set apart here. */
export function Sentence({ text }: { text: string }): ReactNode {
  return text.split(/“([^“”]*)”/).map((part, place) =>
    place % 2 === 0 ? (
      part
    ) : (
      <span key={place} className={css.quoted}>
        “<bdi>{part}</bdi>”
      </span>
    ),
  );
}
