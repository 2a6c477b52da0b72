import { useEffect, useState } from 'react';

/** Gives the focus back when a dialog unmounts. Mantine does so only for one that stays mounted. */
export function useOpenerFocus(): void {
  const [opener] = useState(document.activeElement);
  useEffect(
    () => () => {
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    },
    [opener],
  );
}
