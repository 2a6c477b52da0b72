import type { Check, Finding } from './check.js';

export const brokenGuardrails: Check = {
  id: 'guardrails',
  shows: [],
  needs: 'all',
  run: (review) =>
    review
      .guardrails()
      .filter(({ state }) => state !== 'holds')
      .map(({ name, state, problem }): Finding => ({
        severity: state === 'broken' ? 'high' : 'medium',
        subject: `guardrail '${name}'`,
        finding:
          state === 'broken' ? 'The site breaks it.' : 'It is not known whether the site keeps it.',
        evidence: problem ? [problem] : [],
        advice:
          state === 'broken'
            ? 'check_access on that flow names the rule that decides it.'
            : undefined,
      })),
};
