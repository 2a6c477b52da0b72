import type { ReactNode } from 'react';
import { plainError } from '../../../src/common/text/plain-error';
import { useStatus } from '../api/status';
import { Warnings } from '../components/notice';
import { Pill } from '../components/pill';
import { View } from '../components/view';
import { countOf } from '../format';
import { ControllersPanel } from './controllers-panel';
import { ModulesPanel } from './modules-panel';
import css from './overview.module.css';
import { CallStats, WaitingStat } from './stats';

export function OverviewView(): ReactNode {
  const { version, tools, roles, readonly, incomplete = [] } = useStatus();
  return (
    <View
      title="Overview"
      lead={`mcp-unifi ${version} · ${countOf(tools, 'tool')} within your scope`}
      actions={readonly && <Pill tone="warn">Read-only server</Pill>}
    >
      <div className={css.stats}>
        {roles.includes('approve') && <WaitingStat />}
        {roles.includes('admin') && <CallStats />}
      </div>
      <Warnings warnings={incomplete.map(plainError)} />
      <ControllersPanel />
      <ModulesPanel />
    </View>
  );
}
