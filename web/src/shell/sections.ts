import {
  Activity,
  Grid3x3,
  History,
  KeyRound,
  LayoutDashboard,
  type LucideIcon,
  ShieldCheck,
} from 'lucide-react';
import type { ComponentType } from 'react';
import { AccessView } from '../access/access-view';
import { ActivityView } from '../activity/activity-view';
import type { Status } from '../api/types';
import { ApprovalsView } from '../approvals/approvals-view';
import { WaitingCount } from '../approvals/waiting-count';
import { ChangesView } from '../changes/changes-view';
import { OverviewView } from '../overview/overview-view';
import { TokensView } from '../tokens/tokens-view';

export interface Section {
  readonly path: string;
  readonly title: string;
  readonly icon: LucideIcon;
  readonly view: ComponentType;
  readonly badge?: ComponentType;
  /** Ends the sentence "It needs", for a reader who may not open it. */
  readonly needs?: string;
  /** Only spares people a view that the server would refuse to fill. */
  readonly shownTo: (status: Status) => boolean;
}

const isAdmin = ({ roles }: Status): boolean => roles.includes('admin');

export const SECTIONS: readonly Section[] = [
  {
    path: '/overview',
    title: 'Overview',
    icon: LayoutDashboard,
    view: OverviewView,
    shownTo: () => true,
  },
  {
    path: '/approvals',
    title: 'Approvals',
    icon: ShieldCheck,
    view: ApprovalsView,
    badge: WaitingCount,
    needs: 'the grant “approve”',
    shownTo: ({ roles }) => roles.includes('approve'),
  },
  {
    path: '/activity',
    title: 'Activity',
    icon: Activity,
    view: ActivityView,
    needs: 'the grant “admin”',
    shownTo: isAdmin,
  },
  {
    path: '/changes',
    title: 'Changes',
    icon: History,
    view: ChangesView,
    needs: 'a scope with a tool that makes changes',
    shownTo: ({ server_tools }) => server_tools.includes('list_changes'),
  },
  {
    path: '/access',
    title: 'Access',
    icon: Grid3x3,
    view: AccessView,
    needs: 'a scope that reads the network module',
    shownTo: ({ modules }) => modules.some(({ name }) => name === 'network'),
  },
  {
    path: '/tokens',
    title: 'Tokens',
    icon: KeyRound,
    view: TokensView,
    needs: 'the grant “admin”',
    shownTo: isAdmin,
  },
];
