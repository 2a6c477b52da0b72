import '@mantine/core/styles.layer.css';
import './styles/theme.css';
import './styles/base.css';
import { MantineProvider } from '@mantine/core';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { queryClient } from './api/query-client';
import { App } from './shell/app';
import { ignoreRepeats } from './shell/ignore-repeats';
import { keepFocus } from './shell/keep-focus';
import { theme } from './styles/theme';

ignoreRepeats();
keepFocus();

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    {/* Both options would add a <style> element, which the Content-Security-Policy forbids. */}
    <MantineProvider
      theme={theme}
      defaultColorScheme="auto"
      withCssVariables={false}
      withGlobalClasses={false}
    >
      <QueryClientProvider client={queryClient}>
        <App />
      </QueryClientProvider>
    </MantineProvider>
  </StrictMode>,
);
