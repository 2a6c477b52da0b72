import { useQuery, useQueryClient } from '@tanstack/react-query';
import { Unplug } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { heartbeat } from '../api/heartbeat';
import css from './shell.module.css';

export function ConnectionBanner(): ReactNode {
  const client = useQueryClient();
  const { isError } = useQuery(heartbeat);
  // When the server is back, what failed meanwhile is asked for again, and its notice goes.
  useEffect(() => {
    if (!isError) return undefined;
    return () => void client.invalidateQueries();
  }, [isError, client]);
  return (
    isError && (
      <p className={css.banner} data-tone="bad" role="status">
        <Unplug size={14} />
        <span>
          <strong>The server is not answering.</strong> What you see may be out of date.
        </span>
      </p>
    )
  );
}
