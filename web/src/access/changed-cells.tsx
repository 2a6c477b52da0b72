import { uniq } from 'es-toolkit/array';
import type { ReactNode } from 'react';
import type { AccessChange } from '../../../src/changes/change';
import { type Mark, Matrix, type MatrixCell } from './matrix';
import { VERDICTS } from './verdicts';

const MARKS = {
  opens: { label: 'Opens', sign: '+', tone: 'warn', fill: 'solid' },
  closes: { label: 'Closes', sign: '−', tone: 'info', fill: 'soft' },
  both: { label: 'Both', sign: '±', tone: 'warn', fill: 'soft' },
  unknown: { label: 'Unknown', sign: '?', tone: 'bad', fill: 'hatched' },
  same: { label: 'As before', sign: '·', tone: 'neutral', fill: 'none' },
} as const satisfies Record<string, Mark>;

const STATES = { ...VERDICTS, absent: { label: 'No network', sign: '∅' } };

/** The rows and columns of the access matrix in which a change alters a cell. */
export function ChangedCells({ access }: { access?: AccessChange }): ReactNode {
  if (!access?.cells?.length) return null;
  const blocks = access.cells.map((block) => ({
    ...block,
    from: new Set(block.from),
    to: new Set(block.to),
  }));
  const sources = uniq(access.cells.flatMap(({ from }) => from));
  const targets = uniq(access.cells.flatMap(({ to }) => to));
  const cells = sources.map((source) =>
    targets.map((target): MatrixCell | undefined => {
      if (source === target) return undefined;
      const touching = blocks.filter(({ from, to }) => from.has(source) && to.has(target));
      const mark = markOf(new Set(touching.map(({ change }) => change)));
      const { before, after, ports } = touching[0] ?? {};
      if (!before || !after) return { mark };
      if (before !== after) return { mark, shift: [STATES[before], STATES[after]] };
      const isOneWay = mark === MARKS.opens || mark === MARKS.closes;
      const words = isOneWay ? `${mark.label} ${ports ?? 'more'}` : mark.label;
      return { mark: { ...mark, label: words }, detail: `stays ${STATES[after].label}` };
    }),
  );
  const used = new Set(cells.flat().map((cell) => cell?.mark.sign));
  const shifts = cells.flat().flatMap((cell) => cell?.shift ?? []);
  return (
    <Matrix
      label="Cells of the access matrix that change"
      sources={sources}
      targets={targets}
      cellAt={(row, column) => cells[row]?.[column]}
      legend={Object.values(MARKS).filter((mark) => used.has(mark.sign))}
      signs={Object.values(STATES).filter((state) => shifts.includes(state))}
    />
  );
}

/** A cell that may open is never drawn as one that only closes. */
function markOf(changes: ReadonlySet<string>): Mark {
  if (changes.has('opens')) return changes.has('closes') ? MARKS.both : MARKS.opens;
  if (changes.has('unknown')) return MARKS.unknown;
  return changes.has('closes') ? MARKS.closes : MARKS.same;
}
