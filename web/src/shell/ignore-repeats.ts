/** Fields, and buttons such as a pager's, where each of several quick clicks is meant. */
const REPEATABLE = 'input, label, textarea, select, [data-repeatable]';

/**
 * Makes a double click, or an Enter that is held down, count once. The repeat would otherwise act
 * again, or land on whatever the first one put there: a Cancel button or a dialog's backdrop.
 */
export function ignoreRepeats(): void {
  const drop = (event: Event): void => {
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener(
    'click',
    (event) => {
      if (event.detail > 1 && !(event.target as Element).closest(REPEATABLE)) drop(event);
    },
    { capture: true },
  );
  addEventListener(
    'keydown',
    (event) => {
      if (event.repeat && event.key === 'Enter') drop(event);
    },
    { capture: true },
  );
}
