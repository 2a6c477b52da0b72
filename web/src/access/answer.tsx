import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import {
  ACCESS_MAX_AGE_MS,
  type AccessAnswer,
  type AccessQuestion,
  type AnswerPart,
  useAccessAnswer,
} from '../api/access';
import { Loaded } from '../components/loaded';
import { Muted } from '../components/muted';
import { Notice } from '../components/notice';
import { Verdict } from '../components/verdict';
import css from './access.module.css';
import { Folded, FoldedCalls } from './folded';
import { VERDICTS } from './verdicts';

const LISTS = [
  ['undecided', 'What is not known'],
  ['passes', 'What passes'],
  ['blocked', 'What is blocked'],
] as const;

/** The verdict on one question, and the rules behind it. */
export function Answer(props: { controller: string; question: AccessQuestion }): ReactNode {
  const query = useAccessAnswer(props.controller, props.question);
  return (
    <Loaded query={query}>
      {(answer) => (
        <Stack gap="md" fz="sm">
          <Verdict
            as="notice"
            tone={VERDICTS[answer.verdict].tone}
            query={query}
            maxAgeMs={ACCESS_MAX_AGE_MS}
          >
            <strong>{VERDICTS[answer.verdict].label}.</strong> {answer.summary}
          </Verdict>
          {answer.note && <Notice tone="warn">{answer.note}</Notice>}
          {LISTS.map(([list, title]) => (
            <Parts key={list} title={title} list={list} answer={answer} />
          ))}
          <Way title="The way of the request" hops={answer.request} />
          <Way title="The way of the reply" hops={answer.reply} />
          {answer.to_allow_note && <Muted>{answer.to_allow_note}</Muted>}
          <div>
            {answer.to_allow && <FoldedCalls title="What would allow it" calls={answer.to_allow} />}
            <Folded title="What this takes for granted" lines={answer.assumed} />
          </div>
        </Stack>
      )}
    </Loaded>
  );
}

interface PartsProps {
  readonly title: string;
  readonly list: (typeof LISTS)[number][0];
  readonly answer: AccessAnswer;
}

function Parts({ title, list, answer }: PartsProps): ReactNode {
  const [parts, more] = [answer[list], answer[`${list}_not_shown`]];
  if (!parts) return null;
  return (
    <div>
      <h3>{title}</h3>
      <ul className={css.lines}>
        {parts.map((part, place) => (
          <li key={place}>
            {describePart(part, answer)}: <Muted>{part.why}</Muted>
          </li>
        ))}
        {more && <li>And {more} more.</li>}
      </ul>
    </div>
  );
}

function describePart(part: AnswerPart, asked: AccessAnswer): string {
  const words = [
    part.on,
    part.from !== asked.from && `from ${part.from}`,
    part.source_ports && `from source ports ${part.source_ports}`,
    part.to !== asked.to && `to ${part.to}`,
    part.ip_version && `over ${part.ip_version}`,
    part.nat && `(${part.nat})`,
  ];
  return words.filter(Boolean).join(' ');
}

function Way({ title, hops }: { title: string; hops: readonly string[] }): ReactNode {
  if (hops.length === 0) return null;
  return (
    <div>
      <h3>{title}</h3>
      <ol className={css.way}>
        {hops.map((hop, place) => (
          <li key={place}>{hop}</li>
        ))}
      </ol>
    </div>
  );
}
