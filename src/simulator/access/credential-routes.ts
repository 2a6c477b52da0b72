import { route } from '../routes.js';
import type { Route, Row } from '../simulated-app.js';
import { type AccessRecords, type Card, fullName, type Pass, type Person } from './records.js';
import { byId, failure, found, invalid, paged, success } from './replies.js';

export function cardsHeldBy({ cards }: AccessRecords, { id }: Person): Row[] {
  return cards
    .filter(({ user_id }) => user_id === id)
    .map(({ display_id, token, card_type }) => ({ id: display_id, token, type: card_type }));
}

export function credentialRoutes(records: AccessRecords): Route[] {
  const showCard = (card: Card): Row => {
    const holder = [...records.users, ...records.visitors].find(({ id }) => id === card.user_id);
    if (!holder) return { ...card, user_id: '', status: 'pending' };
    const { id, first_name, last_name } = holder;
    const user_type = records.users.some((user) => user === holder) ? 'USER' : 'VISITOR';
    return {
      ...card,
      status: 'assigned',
      user_type,
      user: { id, first_name, last_name, name: fullName(holder) },
    };
  };
  const showPass = (pass: Pass): Row => {
    const holder = records.users.find(({ id }) => id === pass.user_id);
    return { ...pass, user_name: holder ? fullName(holder) : '' };
  };

  return [
    route('GET', '/credentials/nfc_cards/tokens', (request) =>
      paged(records.cards, request, showCard),
    ),
    route('GET', '/credentials/touch_passes', (request) =>
      paged(records.passes, request, showPass),
    ),
    route('GET', '/credentials/touch_passes/:id', ({ params }) =>
      success(showPass(byId(records.passes, params.id))),
    ),
    route('PUT', '/credentials/touch_passes/:id', ({ params, body }) => {
      const pass = byId(records.passes, params.id);
      const { status = pass.status } = body;
      if (status !== 'ACTIVE' && status !== 'SUSPENDED') throw invalid();
      return success(showPass(Object.assign(pass, { status })));
    }),
    ...(['PUT', 'DELETE'] as const).map((method) =>
      route(method, '/users/:id/touch_passes/:pass', ({ params }) => {
        const [user, pass] = [byId(records.users, params.id), byId(records.passes, params.pass)];
        pass.user_id = method === 'PUT' ? user.id : '';
        return success(showPass(pass));
      }),
    ),
    ...holderRoutes(records, 'users'),
    ...holderRoutes(records, 'visitors'),
  ];
}

function holderRoutes(records: AccessRecords, holders: 'users' | 'visitors'): Route[] {
  const holder = (id: unknown): Person => byId<Person>(records[holders], id);
  const cardWith = (token: unknown): Card =>
    found(records.cards.find((card) => card.token === token));
  return [
    route('PUT', `/${holders}/:id/nfc_cards`, ({ params, body }) => {
      const card = cardWith(body.token);
      if (card.user_id && !body.force_add)
        throw failure('CODE_OPERATION_FORBIDDEN', 'The card is taken.');
      card.user_id = holder(params.id).id;
      return success();
    }),
    route('PUT', `/${holders}/:id/nfc_cards/delete`, ({ params, body }) => {
      const card = cardWith(body.token);
      if (card.user_id !== holder(params.id).id) throw invalid();
      card.user_id = '';
      return success();
    }),
    route('DELETE', `/${holders}/:id/pin_codes`, ({ params }) => {
      holder(params.id).pin_code = null;
      return success();
    }),
  ];
}
