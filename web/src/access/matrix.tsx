import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { Muted } from '../components/muted';
import type { Tone } from '../components/pill';
import css from './matrix.module.css';

interface Sign {
  readonly label: string;
  readonly sign: string;
}

/** How one sort of cell looks. The sign tells it from the others without colour. */
export interface Mark extends Sign {
  readonly tone: Tone;
  readonly fill: 'solid' | 'soft' | 'hatched' | 'none';
}

export interface MatrixCell {
  readonly mark: Mark;
  readonly detail?: string;
  /** The verdicts on each side of a change. */
  readonly shift?: readonly [before: Sign, after: Sign];
}

interface Props {
  readonly label: string;
  readonly sources: readonly string[];
  readonly targets: readonly string[];
  /** Undefined where an end meets itself. */
  readonly cellAt: (row: number, column: number) => MatrixCell | undefined;
  readonly legend: readonly Mark[];
  /** Explains the signs in the cells' shifts. */
  readonly signs?: readonly Sign[];
  readonly onOpen?: (row: number, column: number) => void;
}

/** How many columns fit with a word in each cell, on a phone and on a desktop. */
const FITS = {
  panel: { roomy: 8, phone: 4, desktop: 24 },
  card: { roomy: 3, phone: 7, desktop: 11 },
  shifts: { roomy: 3, phone: 3, desktop: 7 },
};

const MOVES: Readonly<Record<string, readonly [down: number, right: number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Sources down the side and targets along the top. It is one stop for Tab; arrows move within it. */
export function Matrix(props: Props): ReactNode {
  const { label, sources, targets, cellAt, legend, signs = [], onOpen } = props;
  const [visited, setVisited] = useState<readonly [number, number]>();
  const fits = onOpen ? FITS.panel : signs.length > 0 ? FITS.shifts : FITS.card;
  const exists = (row: number, column: number): boolean =>
    row in sources && column in targets && cellAt(row, column) !== undefined;
  const [stopRow, stopColumn] =
    visited && exists(...visited) ? visited : [0, Number(!exists(0, 0))];

  const move = (event: KeyboardEvent<HTMLElement>): void => {
    const [down, right] = MOVES[event.key] ?? [];
    if (down === undefined || right === undefined) return;
    event.preventDefault();
    const steps = exists(stopRow + down, stopColumn + right) ? 1 : 2;
    const place = `${stopRow + down * steps} ${stopColumn + right * steps}`;
    event.currentTarget.querySelector<HTMLElement>(`[data-place='${place}']`)?.focus();
  };

  const draw = (row: number, column: number): ReactNode => {
    const cell = cellAt(row, column);
    if (!cell) return null;
    const { mark, shift } = cell;
    const detail = shift ? `was ${shift[0].label}, becomes ${shift[1].label}` : cell.detail;
    const name = `${sources[row]} to ${targets[column]}: ${mark.label}${detail ? `, ${detail}` : ''}`;
    const words = shift?.map((side) => side.label).join(' → ') ?? mark.label;
    const shown = { ...lookOf(mark), 'aria-label': name, title: name, 'data-word': words };
    if (!onOpen) {
      return (
        <span role="img" {...shown}>
          {mark.sign}
          {shift && <span className={css.shift}>{shift.map(({ sign }) => sign).join('→')}</span>}
        </span>
      );
    }
    return (
      <button
        type="button"
        {...shown}
        data-place={`${row} ${column}`}
        tabIndex={row === stopRow && column === stopColumn ? 0 : -1}
        onFocus={() => setVisited([row, column])}
        onClick={() => onOpen(row, column)}
      >
        {mark.sign}
      </button>
    );
  };

  return (
    <div className={css.matrix} data-roomy={targets.length <= fits.roomy} data-opens={!!onOpen}>
      {targets.length > fits.phone && (
        <p className={targets.length > fits.desktop ? undefined : 'narrow-only'}>
          <Muted>It has {targets.length} columns. Scroll sideways for those out of view.</Muted>
        </p>
      )}
      <div
        className={css.scroller}
        role="group"
        aria-label={label}
        tabIndex={onOpen ? undefined : 0}
        onKeyDown={onOpen && move}
      >
        <table>
          <thead>
            <tr>
              <td className={css.corner}>From ↓ to →</td>
              {targets.map((name, column) => (
                <th key={column} scope="col" title={name}>
                  <bdi>{name}</bdi>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {sources.map((name, row) => (
              <tr key={row}>
                <th scope="row" title={name}>
                  <bdi>{name}</bdi>
                </th>
                {targets.map((_, column) => (
                  <td key={column}>{draw(row, column)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <ul className={css.legend} aria-label="Legend">
        {legend.map((mark) => (
          <li key={mark.label}>
            <span {...lookOf(mark)} aria-hidden>
              {mark.sign}
            </span>
            {mark.label}
          </li>
        ))}
        {signs.length > 0 && (
          <li className={css.shift}>
            Before → after: {signs.map((each) => `${each.sign}\u00a0${each.label}`).join(', ')}
          </li>
        )}
      </ul>
    </div>
  );
}

function lookOf({ tone, fill }: Mark): object {
  return { className: css.cell, 'data-tone': tone, 'data-fill': fill };
}
