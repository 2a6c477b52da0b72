import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Result } from 'axe-core';
import { type Browser, chromium, type Locator, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest';
import which from 'which';
import { eventually } from '../support/eventually.js';

const executablePath = process.env.TEST_CHROMIUM || which.sync('chromium', { nothrow: true });

/** For `describe.skipIf(noBrowser)`. */
export const noBrowser = !executablePath;

/** For a suite's title, which says why it is skipped if it is. */
export const CHROMIUM = noBrowser
  ? 'Chromium (skipped: put chromium on PATH or set TEST_CHROMIUM)'
  : 'Chromium';

export const PHONE = { width: 360, height: 740 };
export const MARKUP = '<img src=x onerror=alert(1)>';

const FLAGS = [
  // Neither the page nor the browser itself, which calls its maker, gets beyond loopback.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  // Most of a page load's CPU would go to an emulated GPU, the address bar and new processes.
  '--disable-gpu',
  '--disable-software-rasterizer',
  '--in-process-gpu',
  '--kiosk',
  '--disable-site-isolation-trials',
  '--js-flags=--no-opt --no-maglev',
  // This takes the place of Playwright's list, from which the second line comes.
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,RenderDocument,SpareRendererForSitePerProcess,ProactivelySwapBrowsingInstance,' +
    'AimEnabled,AvoidUnnecessaryBeforeUnloadCheckSync,HttpsUpgrades,LensOverlay,MediaRouter,OptimizationHints,PaintHolding',
];

const AXE = createRequire(import.meta.url).resolve('axe-core/axe.min.js');
/** A theme changes only colours, so the second one needs only these rules. */
const COLOUR_RULES = ['color-contrast', 'link-in-text-block'];

export const DESKTOP = { width: 1280, height: 800 };
/** UTC+14, where the date is seldom that of UTC. */
export const FAR_ZONE = 'Pacific/Kiritimati';

/** Gives false if the page is not as new afterwards: it has a chosen theme, or has not started. */
const SIGN_OUT = `{
  const button = document.querySelector('[aria-label="Sign out"]');
  const isAsNew = localStorage.length === 0 && !!(button ?? document.querySelector('[type=password]'));
  button?.click();
  sessionStorage.clear();
  localStorage.clear();
  isAsNew;
}`;

async function signOut(page: Page) {
  if (page.url() === 'about:blank') return;
  if (!(await page.evaluate(SIGN_OUT))) await page.goto('about:blank');
}

/** A spinner or a blinking caret would have frames drawn all the time. The policy allows this sheet. */
const HOLD_STILL = `{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('*, ::before, ::after { animation: none !important; transition: none !important; caret-animation: manual }');
  document.adoptedStyleSheets.push(sheet);
}`;

type Look = { width?: number; height?: number; timeZone?: string; dark?: boolean };
type Tab = Awaited<ReturnType<typeof newTab>>;

let browser: Browser | undefined;
/** The origins of all that were opened, since a page may still ask one as it goes to the next. */
const servers = new Set<string>();
/** By time zone. */
const sharedTabs = new Map<string | undefined, Tab>();

/** The files of one worker share a browser, which ends with the worker. */
export function useBrowser() {
  // A test waits for three processes in turn, dozens of times, and each wait has its own limit.
  vi.setConfig({ testTimeout: 180_000 });
  beforeAll(async () => {
    if (browser) return;
    browser = await chromium.launch({
      executablePath: executablePath!,
      args: FLAGS,
      handleSIGHUP: false,
      handleSIGINT: false,
      handleSIGTERM: false,
    });
    // Vitest ends a worker with this signal. Only on `exit` does Playwright delete the profile.
    process.once('SIGTERM', () => {
      process.emit('exit', 0);
      process.kill(process.pid, 'SIGKILL');
    });
  });
  // Or the pages would go on asking a server that is gone.
  afterAll(async () => {
    for (const page of sharedTabs.values()) await page.goto('about:blank');
  });
}

/** A tab whose test fails on a policy violation, a script error, an alert or an outside request. */
async function newTab({ timeZone }: Look) {
  const context = await browser!.newContext({
    timezoneId: timeZone,
    viewport: DESKTOP,
    reducedMotion: 'reduce',
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  const incidents: string[] = [];
  await context.exposeFunction('reportViolation', (text: string) => incidents.push(text));
  await context.addInitScript(
    `addEventListener('securitypolicyviolation', (event) => reportViolation(event.violatedDirective + ' ' + event.blockedURI))`,
  );
  await context.addInitScript(HOLD_STILL);
  // `staysWhenAsked` is the answer to the browser's "Leave this page?".
  const page = Object.assign(await context.newPage(), {
    incidents,
    staysWhenAsked: false,
  });
  // A route could watch these too, but it would turn off the browser's caches.
  context.on('request', (request) => {
    if (!servers.has(new URL(request.url()).origin)) incidents.push(`request to ${request.url()}`);
  });
  page.on('pageerror', (error) => incidents.push(error.message));
  page.on('dialog', (dialog) => {
    const leaving = dialog.type() === 'beforeunload';
    if (!leaving) incidents.push(`dialog ${dialog.message()}`);
    void (leaving && !page.staysWhenAsked ? dialog.accept() : dialog.dismiss());
  });
  return page;
}

async function prepare(page: Tab, url: string, look: Look) {
  const { width = DESKTOP.width, height = DESKTOP.height, dark } = look;
  servers.add(new URL(url).origin);
  await page.setViewportSize({ width, height });
  await page.emulateMedia({ colorScheme: dark ? 'dark' : 'light' });
}

/** A tab of the test's own, for one that needs no token or sets the page's clock. */
export async function openPage(url: string, look: Look = {}) {
  const page = await newTab(look);
  onTestFinished(async () => {
    await page.context().close();
    expect(page.incidents).toEqual([]);
  });
  await prepare(page, url, look);
  await page.goto(`${url}/ui`);
  return page;
}

/**
 * Opens an address such as `/changes?q=guest`, signed in, in a tab that tests share. Signing out
 * resets the page, so it is loaded only once for each server. Use `reload` to test a load.
 */
export async function visit(url: string, token: string | undefined, at: string, look: Look = {}) {
  const page = sharedTabs.get(look.timeZone) ?? (await newTab(look));
  sharedTabs.set(look.timeZone, page);
  onTestFinished(async () => {
    page.staysWhenAsked = false;
    await page.unrouteAll({ behavior: 'ignoreErrors' });
    await signOut(page);
    expect(page.incidents.splice(0)).toEqual([]);
  });
  // A test may visit twice.
  await signOut(page);
  await prepare(page, url, look);
  if (!page.url().startsWith(`${url}/ui/`)) await page.goto(`${url}/ui/`);
  await page.locator('input[type=password]').fill(token!);
  await page.evaluate(`location.hash = ${JSON.stringify(at)}; document.forms[0].requestSubmit()`);
  await page.locator('nav').waitFor();
  return page;
}

export async function signIn(page: Page, token: string | undefined, view?: string) {
  await page.getByLabel('Token').fill(token!);
  await press(page, 'Sign in');
  await page.getByRole('navigation').waitFor();
  if (view) await goTo(page, view);
}

export function goTo(page: Page, view: string) {
  return page.getByRole('navigation').getByRole('link', { name: view }).click();
}

export function press(scope: Page | Locator, name: string | RegExp) {
  return scope.getByRole('button', { name, exact: true }).click();
}

export async function openForm(scope: Page | Locator, name: string) {
  await press(scope, name);
  await formHasFocus('page' in scope ? scope.page() : scope);
}

/** Two timers give a dialog the focus, which must not move while the test types. */
export async function formHasFocus(page: Page) {
  await page.locator('[role=dialog] [data-autofocus]:focus').waitFor();
  await page.evaluate('new Promise((done) => setTimeout(done))');
}

/** The page refreshes when its tab comes back into view, which spares the wait for its timers. */
export function refresh(page: Page) {
  return page.evaluate(`dispatchEvent(new Event('visibilitychange'))`);
}

export function expectText(scope: Locator, text: string | RegExp) {
  return eventually(async () => expect(await scope.innerText()).toMatch(text));
}

/** What is on screen has no axe finding in either theme, and fits the window's width. */
export async function expectAccessible(page: Page) {
  await page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
  if (await page.evaluate('!window.axe')) await page.evaluate(readFileSync(AXE, 'utf8'));
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
    const runOnly = colorScheme === 'dark' ? COLOUR_RULES : undefined;
    const options = JSON.stringify({ runOnly, resultTypes: ['violations'] });
    const violations = await page.evaluate<Result[]>(
      `axe.run(${options}).then(({ violations }) => violations)`,
    );
    const findings = violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    );
    expect(findings, colorScheme).toEqual([]);
  }
  const clipped = `[...document.querySelectorAll('html, section, [role=dialog]')].filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.innerText)`;
  expect(await page.evaluate(clipped)).toEqual([]);
}

/** At phone width: whatever can be touched is at least 44 px each way. */
export async function expectTouchable(page: Page) {
  const small = `[...(document.querySelector('[role=dialog]') ?? document).querySelectorAll('a, button, select, summary, textarea, input')]
    .map((target) => target.matches('[type=radio], [type=checkbox]') ? target.labels[0] : target.matches('td > button') ? target.closest('tr') : target)
    .map((target) => [target, target.getBoundingClientRect()])
    .filter(([, { width, height }]) => width > 0 && Math.min(width, height) < 43.5)
    .map(([target]) => target.outerHTML)`;
  expect(await page.evaluate(small)).toEqual([]);
}

export function expectFocus(target: Locator) {
  return eventually(async () =>
    expect(await target.evaluate((element: any) => element.matches(':focus'))).toBe(true),
  );
}
