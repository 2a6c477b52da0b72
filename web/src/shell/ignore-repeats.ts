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
  let clicked: Element | null = null;
  addEventListener(
    'click',
    (event) => {
      const target = (event.target as Element).closest(REPEATABLE);
      const control = target instanceof HTMLLabelElement ? target.control : target;
      if (event.detail <= 1) clicked = control;
      else if (control === null || control !== clicked) drop(event);
    },
    { capture: true },
  );
  // Nor may it take the focus from a dialog that has just opened.
  addEventListener('mousedown', (event) => {
    const onControl = (event.target as Element).closest('button, .mantine-Overlay-root');
    if (event.detail > 1 && onControl) event.preventDefault();
  });
  addEventListener(
    'keydown',
    (event) => {
      if (event.repeat && event.key === 'Enter') drop(event);
    },
    { capture: true },
  );
}
