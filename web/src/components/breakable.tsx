import { Fragment, type ReactNode } from 'react';

/** A grant, or the name of a tool or controller, that wraps between its words. */
export function Breakable({ text }: { text: string }): ReactNode {
  return text.split(/(?<=[/_])|(?=@)/).map((part, position) => (
    <Fragment key={position}>
      {position > 0 && <wbr />}
      {part}
    </Fragment>
  ));
}
