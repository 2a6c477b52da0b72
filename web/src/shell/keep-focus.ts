const REGIONS = '[role=dialog], section, main';

/**
 * When the focused element is removed or disabled, a browser sends the focus to the top of the
 * page. This moves it to the region around that element, or back to what opened a closed dialog.
 */
export function keepFocus(): void {
  let trail: HTMLElement[] = [];
  addEventListener('focusin', ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    const latest = [target.closest<HTMLElement>(REGIONS) ?? target, target];
    trail = [...trail.filter((each) => each.isConnected && !latest.includes(each)), ...latest];
  });
  new MutationObserver(() => {
    const last = trail.at(-1);
    if (last === undefined || isUsable(last)) return;
    if (document.activeElement !== document.body && document.activeElement !== last) return;
    // A dialog may have replaced the closed one, and a key must not reach what lies behind it.
    const dialog = [...document.querySelectorAll<HTMLElement>('[role=dialog]')].at(-1);
    const front = dialog ?? document.body;
    const next =
      trail.findLast((each) => isUsable(each) && front.contains(each)) ??
      dialog ??
      document.querySelector('main');
    if (next?.matches(REGIONS) && !next.hasAttribute('tabindex')) next.tabIndex = -1;
    next?.focus({ preventScroll: true });
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ['disabled'] });
}

function isUsable(element: HTMLElement): boolean {
  return element.isConnected && !element.matches(':disabled');
}
