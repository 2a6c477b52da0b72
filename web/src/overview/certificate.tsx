import type { ReactNode } from 'react';
import { useStatus } from '../api/status';
import type { ControllerStatus } from '../api/types';
import { Muted } from '../components/muted';
import css from './overview.module.css';

const TRUST = {
  pinned: 'Pinned by an operator',
  ca: 'Signed by a trusted CA',
  first_use: 'Pinned on first use',
  unchecked: 'Not checked',
};

export function Certificate({ certificate }: Pick<ControllerStatus, 'certificate'>): ReactNode {
  const { simulated } = useStatus();
  if (certificate === undefined) return <Muted>{simulated ? 'None (simulated)' : '–'}</Muted>;
  return (
    <details className={css.certificate} data-trust={certificate.trust}>
      <summary>{TRUST[certificate.trust]}</summary>
      <code>SHA-256 {certificate.fingerprint}</code>
    </details>
  );
}
