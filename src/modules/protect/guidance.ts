import { provideEverydayTools, providePrompts } from '../../internal.js';

/** What Protect adds to the core listing and to the prompts. */
export const guidance = [
  provideEverydayTools('list_cameras', 'get_snapshot', 'list_camera_events'),
  providePrompts(
    {
      name: 'offboard_person',
      title: 'Off-board a person',
      description: 'Take away the access of someone who has left.',
      arguments: [{ name: 'person', description: 'Their name', required: true }],
      steps: [
        {
          tools: ['list_protect_users'],
          text: 'Look for them in list_protect_users. If they can sign in to the cameras, tell me to remove them in the UniFi console, which this server cannot do.',
          optional: true,
        },
      ],
    },
    {
      name: 'monthly_report',
      title: 'Monthly report',
      description: 'Write a one-page report on a month, and change nothing.',
      arguments: [
        { name: 'month', description: 'Such as December. Default: the last whole month' },
      ],
      steps: [
        {
          tools: ['list_cameras', 'get_nvr'],
          text: 'From list_cameras and get_nvr, report the cameras that are offline or not recording, and the state of the storage.',
        },
      ],
    },
  ),
];
