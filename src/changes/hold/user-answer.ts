/** What came of putting a confirmation to the client's user. Only `accept` applies the change. */
export type UserAnswer = 'accept' | 'decline' | 'cancel' | 'timeout' | 'error';

export const WHY_NOT_CONFIRMED: Readonly<Record<Exclude<UserAnswer, 'accept'>, string>> = {
  decline: 'The user declined the change.',
  cancel: 'The question to the user was closed without an answer.',
  timeout: 'The user did not answer in time.',
  error: 'The client could not ask its user to confirm.',
};
