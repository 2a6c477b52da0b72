import { Global, Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { AuthGuard } from './http/auth.guard.js';
import { Authenticator } from './http/authenticator.js';
import { Callers } from './caller.js';
import { Credentials } from './credentials.js';
import { FailedLogins } from './http/failed-logins.js';
import { MetadataController } from './oauth/metadata.controller.js';
import { RateLimit } from './http/rate-limit.js';
import { ConfiguredTokens } from './tokens/configured-tokens.js';
import { IssuedTokens } from './tokens/issued-tokens.js';
import { TokenAdmin } from './tokens/token-admin.js';
import { TokenDirectory } from './tokens/token-directory.js';
import { TokenFileWatcher } from './tokens/token-file-watcher.js';
import { TokenUsage } from './tokens/token-usage.js';
import { TokenRepository } from './tokens/token.repository.js';

@Global()
@Module({
  controllers: [MetadataController],
  providers: [
    { provide: APP_GUARD, useClass: AuthGuard },
    { provide: Callers, useExisting: Credentials },
    Authenticator,
    ConfiguredTokens,
    Credentials,
    FailedLogins,
    IssuedTokens,
    RateLimit,
    TokenAdmin,
    TokenDirectory,
    TokenFileWatcher,
    TokenRepository,
    TokenUsage,
  ],
  exports: [Authenticator, Callers, FailedLogins, RateLimit, TokenAdmin, TokenDirectory],
})
export class AuthModule {}
