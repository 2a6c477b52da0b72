import { Lock, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStatus } from '../api/status';
import { Empty } from '../components/empty';
import { Panel } from '../components/panel';
import { View } from '../components/view';
import type { Section } from './sections';

/** For a link to a view that the reader may not open, or that does not exist. */
export function NotShown({ section }: { section: Section | undefined }): ReactNode {
  const advice =
    useStatus().client_id === null
      ? 'This server runs without authentication, so nobody has that.'
      : 'Sign out and use a token that has it, and this link will open.';
  return (
    <View title={section?.title ?? 'Not found'} lead="This link cannot be opened.">
      <Panel>
        {section ? (
          <Empty icon={Lock} title={`You may not open ${section.title}`}>
            It needs {section.needs ?? 'a wider scope'}. {advice}
          </Empty>
        ) : (
          <Empty icon={SearchX} title="There is no such view">
            The link may be incomplete, or from another version.
          </Empty>
        )}
      </Panel>
    </View>
  );
}
