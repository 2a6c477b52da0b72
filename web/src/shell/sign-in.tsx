import { Button, Stack, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { request, TokenRefused } from '../api/request';
import { setToken } from '../api/session';
import { Failure } from '../components/notice';
import { Gate } from './gate';

export function SignIn(): ReactNode {
  const [typed, setTyped] = useInputState('');
  const signIn = useMutation({ mutationFn: () => check(typed), onSuccess: setToken });
  return (
    <Gate title="Sign in">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          signIn.mutate();
        }}
      >
        <Stack>
          <TextInput
            label="Token"
            description="Kept in this tab only. Its grants decide what you see."
            type="password"
            autoComplete="off"
            autoFocus
            value={typed}
            onChange={setTyped}
          />
          <Failure error={signIn.error} />
          <Button type="submit" loading={signIn.isPending}>
            Sign in
          </Button>
        </Stack>
      </form>
      <Text c="dimmed" fz="xs">
        No token yet? On the server, run <br />
        <code>mcp-unifi token create NAME --scope&nbsp;'*|admin|approve'</code>
      </Text>
    </Gate>
  );
}

/** The token within what was pasted, once the server has accepted it. */
async function check(typed: string): Promise<string> {
  const token = typed.trim().replace(/^bearer\s+/i, '');
  if (/[^!-~]/.test(token)) throw new Error('A token has no spaces and only ASCII characters.');
  await request('status', { token }).catch((error: unknown) => {
    throw token === '' && error instanceof TokenRefused ? new Error('Enter a token.') : error;
  });
  return token;
}
