// The prompts that several modules add steps to. Each is offered with whichever modules are in scope.
import type { Prompt } from './prompt.js';

export const OFFBOARD_PERSON: Omit<Prompt, 'steps'> = {
  name: 'offboard_person',
  title: 'Off-board a person',
  description: 'Take away the access of someone who has left.',
  arguments: [{ name: 'person', description: 'Their name', required: true }],
};

export const MONTHLY_REPORT: Omit<Prompt, 'steps'> = {
  name: 'monthly_report',
  title: 'Monthly report',
  description: 'Write a one-page report on a month, by default the last whole one.',
  arguments: [{ name: 'month', description: 'Such as December' }],
};
