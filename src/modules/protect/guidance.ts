import { provideEverydayTools, providePrompts } from '../../index.js';
import { MONTHLY_REPORT, OFFBOARD_PERSON } from '../../internal.js';

/** What Protect adds to the core listing and to the prompts. */
export const guidance = [
  provideEverydayTools('list_cameras', 'get_snapshot', 'list_camera_events'),
  providePrompts(
    {
      ...OFFBOARD_PERSON,
      steps: [
        {
          tools: ['list_protect_users'],
          text: 'Look for them in list_protect_users. If they can sign in to the cameras, tell me to remove them in the UniFi console, which this server cannot do.',
          optional: true,
        },
      ],
    },
    {
      ...MONTHLY_REPORT,
      steps: [
        {
          tools: ['list_cameras', 'get_nvr'],
          text: 'From list_cameras and get_nvr, report the cameras that are offline or not recording, and the state of the storage.',
        },
      ],
    },
  ),
];
