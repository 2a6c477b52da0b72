import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { useState } from 'react';
import { useLocation } from 'wouter';
import { type ActionReply, confirm, type Preview } from '../api/changes';

export interface DialogProps {
  readonly id: string;
  readonly summary: string;
  readonly onClose: () => void;
}

interface ChangeAction {
  readonly action: UseMutationResult<ActionReply, Error, void>;
  /** Set while the server waits for a second confirmation, which the next `mutate` gives. */
  readonly held?: Preview;
}

/** An action that makes a change of its own, and then opens it. */
export function useChangeAction(
  start: () => Promise<ActionReply>,
  onDone: () => void,
): ChangeAction {
  const [, navigate] = useLocation();
  const [held, setHeld] = useState<Preview & { token: string }>();
  const action = useMutation({
    mutationFn: () => (held ? confirm(held.token) : start()),
    onSuccess: (reply) => {
      if ('token' in reply) return setHeld(reply);
      // The new end shows on the change that was kept.
      navigate(`/changes/${reply.kept_change_id ?? reply.change_id}`);
      return onDone();
    },
    // A token works once.
    onError: () => setHeld(undefined),
  });
  return { action, held };
}
