// The tools and prompts that the conformance suite asks for by name.
import { Module } from '@nestjs/common';
import { ModuleTag, providePrompts, Tool } from 'mcp-unifi';

class Tools {
  test_simple_text() {
    return { text: 'A simple text.' };
  }

  test_tool_with_progress(_, call) {
    for (const done of [0, 50, 100]) call.progress?.(done, 100, 'Working');
    return { done: true };
  }
}

const { prototype } = Tools;
for (const name of ['test_simple_text', 'test_tool_with_progress']) {
  const decorate = Tool({ name, effect: 'read', description: 'For the conformance suite.' });
  decorate(prototype, name, Object.getOwnPropertyDescriptor(prototype, name));
}
ModuleTag('test')(Tools);

const steps = [{ tools: ['test_simple_text'], text: 'Call test_simple_text.' }];
const prompt = { title: 'Test', description: 'For the conformance suite.', steps };
const args = ['arg1', 'arg2'].map((name) => ({ name, description: 'Any text', required: true }));
const prompts = providePrompts(
  { ...prompt, name: 'test_simple_prompt' },
  { ...prompt, name: 'test_prompt_with_arguments', arguments: args },
);

export default class ConformanceModule {}
Module({ providers: [Tools, prompts] })(ConformanceModule);
