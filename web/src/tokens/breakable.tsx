import { Fragment, type ReactNode } from 'react';

/** A grant or a tool's name that wraps between its words. */
export function Breakable({ text }: { text: string }): ReactNode {
  return text.split(/(?<=[/_])|(?=@)/).map((part, position) => (
    <Fragment key={position}>
      {position > 0 && <wbr />}
      {part}
    </Fragment>
  ));
}
