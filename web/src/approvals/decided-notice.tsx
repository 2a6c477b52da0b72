import { type ReactNode, useEffect, useRef } from 'react';
import { Link } from 'wouter';
import { Notice } from '../components/notice';
import type { Tone } from '../components/pill';

export interface Decided {
  readonly id: string;
  readonly tone: Tone;
  readonly text: string;
}

/** It takes the focus, because the button that had it goes away with its request. */
export function DecidedNotice({ id, tone, text }: Decided): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => frame.current?.focus(), []);
  return (
    <div ref={frame} tabIndex={-1}>
      <Notice tone={tone} role="status" action={<Link href={`/changes/${id}`}>Details</Link>}>
        {text}
      </Notice>
    </div>
  );
}
