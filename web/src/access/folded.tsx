import type { ReactNode } from 'react';
import type { Call } from '../api/access';
import { CodeBlock } from '../components/code-block';
import css from './access.module.css';

/** Sentences that few readers need, behind one click. */
export function Folded({ title, lines }: { title: string; lines: readonly string[] }): ReactNode {
  if (lines.length === 0) return null;
  return (
    <details className={css.folded}>
      <summary>{title}</summary>
      <Lines lines={lines} />
    </details>
  );
}

export function FoldedCalls({
  title,
  advice,
  calls,
}: {
  title: string;
  advice?: string;
  calls: readonly Call[];
}): ReactNode {
  return (
    <details className={css.folded}>
      <summary>{title}</summary>
      {advice && <p>{advice}</p>}
      {calls.map((call, place) => (
        <CodeBlock key={place} title={call.tool} text={JSON.stringify(call.arguments, null, 2)} />
      ))}
    </details>
  );
}

export function Lines({ lines }: { lines: readonly string[] }): ReactNode {
  return (
    <ul className={css.lines}>
      {lines.map((line, place) => (
        <li key={place}>{line}</li>
      ))}
    </ul>
  );
}
