import { Button, Stack, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { lastRefusal } from '../api/query-client';
import { request, TokenRefused } from '../api/request';
import { setToken } from '../api/session';
import { Loading } from '../components/loaded';
import { Failure } from '../components/notice';
import { Gate } from './gate';

export function SignIn(): ReactNode {
  const [typed, setTyped] = useInputState('');
  const signIn = useMutation({ mutationFn: () => check(typed), onSuccess: setToken });
  const probe = useQuery({ queryKey: ['authentication'], queryFn: enterIfOpen, gcTime: 0 });
  // A probe that failed is pending again with each retry, which must not take the form away.
  if (!probe.isFetched)
    return (
      <Gate title="Connecting">
        <Loading />
      </Gate>
    );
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
            description="Kept in this tab only."
            type="password"
            autoComplete="off"
            autoFocus
            value={typed}
            onChange={(event) => {
              setTyped(event);
              if (signIn.isError) signIn.reset();
            }}
          />
          <Failure error={signIn.error ?? (typed === '' ? lastRefusal() : null)} />
          <Button type="submit" loading={signIn.isPending}>
            Sign in
          </Button>
        </Stack>
      </form>
      <Text c="dimmed" fz="xs">
        No token yet? Make one on the server with <code>mcp-unifi&nbsp;token&nbsp;create</code>.
      </Text>
    </Gate>
  );
}

/** A server without authentication needs no token, so it asks for none. */
async function enterIfOpen(): Promise<boolean> {
  const { required } = await request<{ required: boolean }>('ui/authentication', {
    timeoutMs: 5_000,
  });
  if (!required) setToken('');
  return required;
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
