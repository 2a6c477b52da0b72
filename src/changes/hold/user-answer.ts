/** What came of putting a confirmation to the client's user. Only `accept` applies the change. */
export type UserAnswer = 'accept' | 'unticked' | 'decline' | 'cancel' | 'timeout' | 'error';

export const WHY_NOT_CONFIRMED: Readonly<Record<Exclude<UserAnswer, 'accept'>, string>> = {
  unticked: "The user sent the form without ticking 'Apply this change'.",
  decline: 'The user declined the change.',
  cancel: 'The question to the user was closed without an answer.',
  timeout: 'The user did not answer in time.',
  error: 'The client could not ask its user to confirm.',
};

/** Some clients declare forms and then decline or drop each one unseen. */
export const NOT_CONFIRMED_ADVICE =
  'Nothing was changed. Do not try again unless the user asks for it. ' +
  'A user whose client shows no form can set MCP_UNIFI_ELICITATION=false, or add elicitation=false to the URL.';
