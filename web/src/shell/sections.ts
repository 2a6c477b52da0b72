import {
  Activity,
  History,
  KeyRound,
  LayoutDashboard,
  type LucideIcon,
  ShieldCheck,
} from 'lucide-react';
import type { ComponentType } from 'react';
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
    shownTo: ({ roles }) => roles.includes('approve'),
  },
  { path: '/activity', title: 'Activity', icon: Activity, view: ActivityView, shownTo: isAdmin },
  {
    path: '/changes',
    title: 'Changes',
    icon: History,
    view: ChangesView,
    shownTo: ({ server_tools }) => server_tools.includes('list_changes'),
  },
  { path: '/tokens', title: 'Tokens', icon: KeyRound, view: TokensView, shownTo: isAdmin },
];
