import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Router } from 'wouter';
import { signOut } from '../api/query-client';
import { useSignedIn } from '../api/session';
import { StatusContext, useStatusQuery } from '../api/status';
import { usePath } from '../components/address';
import { Loaded } from '../components/loaded';
import { Gate } from './gate';
import { Shell } from './shell';
import { SignIn } from './sign-in';

export function App(): ReactNode {
  return useSignedIn() ? <Session /> : <SignIn />;
}

function Session(): ReactNode {
  const status = useStatusQuery();
  if (status.data === undefined) {
    return (
      <Gate title="Connecting">
        <Loaded query={status}>{() => null}</Loaded>
        <Button variant="default" onClick={signOut}>
          Sign out
        </Button>
      </Gate>
    );
  }
  return (
    <StatusContext value={status.data}>
      <Router hook={usePath}>
        <Shell />
      </Router>
    </StatusContext>
  );
}
