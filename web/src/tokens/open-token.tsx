import { type ReactNode, useState } from 'react';
import type { NewToken, TokenView } from '../api/types';
import { RevokeDialog } from './revoke-dialog';
import { RotateDialog } from './rotate-dialog';
import { TokenDrawer } from './token-drawer';

interface Props {
  readonly token: TokenView;
  readonly onRotated: (token: NewToken) => void;
  readonly onClose: () => void;
}

/** A token's drawer, or the dialog that was chosen in it. */
export function OpenToken({ token, onRotated, onClose }: Props): ReactNode {
  const [action, setAction] = useState<'rotate' | 'revoke'>();
  const shared = { name: token.client_id, onClose: () => setAction(undefined) };
  if (action === 'rotate') return <RotateDialog {...shared} onRotated={onRotated} />;
  if (action === 'revoke') return <RevokeDialog {...shared} onRevoked={onClose} />;
  return <TokenDrawer token={token} onChoose={setAction} onClose={onClose} />;
}
