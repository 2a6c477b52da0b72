import { Table, UnstyledButton } from '@mantine/core';
import type { ReactNode } from 'react';
import css from './data-table.module.css';

export interface Column<Row> {
  readonly title: string;
  readonly cell: (row: Row) => ReactNode;
  /** Left out on a phone. */
  readonly wide?: boolean;
  readonly align?: 'right';
}

interface Props<Row> {
  readonly label: string;
  readonly columns: readonly Column<Row>[];
  readonly rows: readonly Row[];
  readonly keyOf: (row: Row, index: number) => string;
  /** What a phone shows under the first cell, in place of the wide columns. */
  readonly brief?: (row: Row) => ReactNode;
  readonly onOpen?: (row: Row) => void;
}

export function DataTable<Row>({
  label,
  columns,
  rows,
  keyOf,
  brief,
  onOpen,
}: Props<Row>): ReactNode {
  const layoutOf = ({ wide, align }: Column<Row>): object => ({
    className: wide ? 'wide-only' : undefined,
    ta: align,
  });
  const leadOf = (row: Row, content: ReactNode): ReactNode => (
    <>
      {onOpen ? (
        <UnstyledButton className={css.open} onClick={() => onOpen(row)}>
          {content}
        </UnstyledButton>
      ) : (
        content
      )}
      {brief && <div className={`narrow-only ${css.brief}`}>{brief(row)}</div>}
    </>
  );
  return (
    <Table aria-label={label} className={css.table} horizontalSpacing="md" verticalSpacing={9}>
      <Table.Thead>
        <Table.Tr>
          {columns.map((column) => (
            <Table.Th key={column.title} {...layoutOf(column)}>
              {column.title}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {rows.map((row, index) => (
          <Table.Tr key={keyOf(row, index)}>
            {columns.map((column, position) => (
              <Table.Td key={column.title} {...layoutOf(column)}>
                {position === 0 ? leadOf(row, column.cell(row)) : column.cell(row)}
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
