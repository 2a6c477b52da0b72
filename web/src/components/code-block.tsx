import { Button, CopyButton, Group } from '@mantine/core';
import { Check, Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import css from './layout.module.css';

export function CodeBlock({ title, text }: { title: string; text: string }): ReactNode {
  return (
    <section aria-label={title}>
      <Group justify="space-between" mb={6}>
        <h3>{title}</h3>
        {/* Browsers offer no clipboard over plain HTTP; there, a click selects the text. */}
        {isSecureContext && (
          <CopyButton value={text}>
            {({ copied, copy }) => (
              <Button
                variant="default"
                size="compact-xs"
                onClick={copy}
                leftSection={copied ? <Check size={12} /> : <Copy size={12} />}
              >
                {copied ? 'Copied' : 'Copy'}
              </Button>
            )}
          </CopyButton>
        )}
      </Group>
      <pre className={css.code} data-select-all={!isSecureContext}>
        {text}
      </pre>
    </section>
  );
}
