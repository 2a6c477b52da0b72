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
    {
      method: 'GET',
      path: '/credentials/nfc_cards/tokens',
      handle: (request) => paged(records.cards, request, showCard),
    },
    {
      method: 'GET',
      path: '/credentials/touch_passes',
      handle: (request) => paged(records.passes, request, showPass),
    },
    {
      method: 'GET',
      path: '/credentials/touch_passes/:id',
      handle: ({ params }) => success(showPass(byId(records.passes, params.id))),
    },
    {
      method: 'PUT',
      path: '/credentials/touch_passes/:id',
      handle({ params, body }) {
        const pass = byId(records.passes, params.id);
        const { status = pass.status } = body;
        if (status !== 'ACTIVE' && status !== 'SUSPENDED') throw invalid();
        return success(showPass(Object.assign(pass, { status })));
      },
    },
    ...(['PUT', 'DELETE'] as const).map((method): Route => ({
      method,
      path: '/users/:id/touch_passes/:pass',
      handle({ params }) {
        const [user, pass] = [byId(records.users, params.id), byId(records.passes, params.pass)];
        pass.user_id = method === 'PUT' ? user.id : '';
        return success(showPass(pass));
      },
    })),
    ...holderRoutes(records, 'users'),
    ...holderRoutes(records, 'visitors'),
  ];
}

function holderRoutes(records: AccessRecords, holders: 'users' | 'visitors'): Route[] {
  const holder = (id: unknown): Person => byId<Person>(records[holders], id);
  const cardWith = (token: unknown): Card =>
    found(records.cards.find((card) => card.token === token));
  return [
    {
      method: 'PUT',
      path: `/${holders}/:id/nfc_cards`,
      handle({ params, body }) {
        const card = cardWith(body.token);
        if (card.user_id && !body.force_add)
          throw failure('CODE_OPERATION_FORBIDDEN', 'The card is taken.');
        card.user_id = holder(params.id).id;
        return success();
      },
    },
    {
      method: 'PUT',
      path: `/${holders}/:id/nfc_cards/delete`,
      handle({ params, body }) {
        const card = cardWith(body.token);
        if (card.user_id !== holder(params.id).id) throw invalid();
        card.user_id = '';
        return success();
      },
    },
    {
      method: 'DELETE',
      path: `/${holders}/:id/pin_codes`,
      handle({ params }) {
        holder(params.id).pin_code = null;
        return success();
      },
    },
  ];
}
