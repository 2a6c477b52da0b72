import { Module } from '@nestjs/common';
import { provideResources, provideSettings } from '../../index.js';
import { AccessApi } from './access-api.js';
import { AccessGlossary } from './access-glossary.js';
import { AccessSettings } from './access-settings.js';
import { cards, passes, pins } from './credentials/credential.resources.js';
import { CredentialTools } from './credentials/credential.tools.js';
import { RevocationTools } from './credentials/revocation.tools.js';
import { DeviceTools } from './devices/device.tools.js';
import { DoorControlTools } from './doors/door-control.tools.js';
import { emergency, lockRules, UnlockSteps } from './doors/door.steps.js';
import { DoorTools } from './doors/door.tools.js';
import { DoorFeed } from './events/door-feed.js';
import { DoorTimeline } from './events/door-timeline.js';
import { EventTools } from './events/event.tools.js';
import { guidance } from './guidance.js';
import { PolicyTools } from './policies/policy.tools.js';
import { SystemTools } from './system/system.tools.js';
import { UserControlTools } from './users/user-control.tools.js';
import { groupAssignments, userAssignments, users } from './users/user.resources.js';
import { UserTools } from './users/user.tools.js';
import { VisitorControlTools } from './visitors/visitor-control.tools.js';
import { visitors } from './visitors/visitor.resource.js';
import { VisitorTools } from './visitors/visitor.tools.js';

const readTools = [
  DoorTools,
  PolicyTools,
  CredentialTools,
  VisitorTools,
  UserTools,
  EventTools,
  DeviceTools,
  SystemTools,
];
const writeTools = [DoorControlTools, VisitorControlTools, UserControlTools, RevocationTools];
const resources = [
  lockRules,
  emergency,
  visitors,
  users,
  userAssignments,
  groupAssignments,
  cards,
  passes,
  pins,
];

@Module({
  providers: [
    provideSettings(AccessSettings),
    AccessApi,
    AccessGlossary,
    DoorFeed,
    DoorTimeline,
    ...readTools,
    ...writeTools,
    UnlockSteps,
    ...provideResources(...resources),
    ...guidance,
  ],
})
export class AccessModule {}
