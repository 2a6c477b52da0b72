import { didYouMean } from '../common/text/suggest.js';
import type { Grant } from './caller.js';
import { namesSiteOf, reachesController, reachesModule, reachesTool } from './grant-reach.js';
import type { GrantableNames } from './known-names.js';
import { GrantError, isRole } from './parse-grants.js';

const MAX_LISTED = 20;

type Finding = { readonly refusal: string } | { readonly warning: string } | undefined;

/**
 * Throws a `GrantError` for an unknown name, since a misspelt denial would protect nothing.
 * The warnings that it returns quote known names only.
 */
export function checkGrants(grants: readonly Grant[], known: GrantableNames): string[] {
  return grants.flatMap((grant, index) => {
    if (isRole(grant.module)) return [];
    const findings = [checkTools(grant, known), checkController(grant, known), checkLevel(grant)];
    return findings.flatMap((finding) => {
      if (finding === undefined) return [];
      if ('refusal' in finding) throw new GrantError(grant.text, index, finding.refusal);
      return [`Grant ${index + 1} ${finding.warning}`];
    });
  });
}

function checkTools(grant: Grant, known: GrantableNames): Finding {
  if (known.disabledModules.includes(grant.module)) {
    return { warning: `names the module '${grant.module}', which is switched off.` };
  }
  if (grant.module !== '*' && !known.modules.includes(grant.module)) {
    const modules = [...new Set([...known.modules, ...known.disabledModules])];
    return { refusal: `names an unknown module. The modules are: ${modules.join(', ')}.` };
  }
  if (grant.tool === undefined) return undefined;
  const reached = known.tools.filter((tool) => reachesTool(grant, tool));
  if (reached.length === 0) {
    const names = known.tools
      .filter((tool) => reachesModule(grant, tool.module))
      .map((tool) => tool.name);
    return { refusal: `matches no tool.${didYouMean(grant.tool, names)}` };
  }
  return reached.every((tool) => known.disabledTools?.includes(tool.name))
    ? { warning: 'matches only tools that are switched off.' }
    : undefined;
}

function checkController(grant: Grant, known: GrantableNames): Finding {
  const { controllers, tools, unusedConsoles = [], mayAwaitCloud } = known;
  const { controller } = grant;
  if (controller === undefined) return undefined;
  if (controller.includes('*')) {
    return { refusal: 'has "*" in its controller. A console\'s name alone covers all its sites.' };
  }
  if (tools.some((tool) => tool.module === grant.module && namesSiteOf(grant, tool))) {
    return { refusal: `names a site, but ${grant.module} serves a whole console. Name that.` };
  }
  const reached = controllers.filter((name) => reachesController(grant, name));
  if (new Set(reached.map((name) => name.slice(0, controller.length))).size > 1) {
    return { refusal: 'names controllers that differ only in letter case. Rename one of them.' };
  }
  if (reached.length > 0) return undefined;
  const anySite = controller.replace(/\/[^/]+$/, '/*');
  if (controllers.some((name) => name.toLowerCase() === anySite)) {
    return { warning: 'names a site that cannot be checked until its console has answered.' };
  }
  const [own = ''] = controller.split('/', 1);
  if (unusedConsoles.includes(own))
    return { warning: 'names a cloud console that has left its account, or is not in its list.' };
  if (mayAwaitCloud && !grant.deny && own !== 'default' && /^[a-z0-9-]+$/.test(own))
    return { warning: 'names a controller that the cloud has not listed so far.' };
  const problem =
    controller === 'default'
      ? 'must give the real name of the default controller, so that it cannot move to another.'
      : 'names an unknown controller.';
  if (controllers.length === 0) return { refusal: problem };
  if (controllers.length <= MAX_LISTED)
    return { refusal: `${problem} The controllers are: ${controllers.join(', ')}.` };
  return { refusal: `${problem} list_controllers gives their names.` };
}

function checkLevel({ deny, level }: Grant): Finding {
  return deny && level === 'write'
    ? { warning: 'denies ".write", which refuses reads too. For reads only, grant ".read".' }
    : undefined;
}
