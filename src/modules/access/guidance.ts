import { provideEverydayTools, providePrompts } from '../../index.js';
import { MONTHLY_REPORT, OFFBOARD_PERSON } from '../../internal.js';

/** What Access adds to the core listing and to the prompts. */
export const guidance = [
  provideEverydayTools('list_doors', 'list_access_events'),
  providePrompts(
    {
      ...OFFBOARD_PERSON,
      steps: [
        {
          tools: ['list_access_users', 'get_access_user'],
          text: 'Find them with list_access_users, and show me their door access and credentials from get_access_user.',
        },
        {
          tools: ['set_access_user_status', 'revoke_credential'],
          text: 'Deactivate them with set_access_user_status, and take back each card, PIN and pass with revoke_credential.',
        },
        {
          tools: ['list_visitors'],
          text: 'Check list_visitors for a visit in their name that has yet to end.',
          optional: true,
        },
      ],
    },
    {
      ...MONTHLY_REPORT,
      steps: [
        {
          tools: ['list_failed_access_attempts', 'audit_expiring_credentials'],
          text: 'Report refused entries from list_failed_access_attempts, and what audit_expiring_credentials finds.',
        },
      ],
    },
  ),
];
