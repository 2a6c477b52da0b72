FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build
RUN npm ci --ignore-scripts --omit=dev

FROM node:24-slim
ENV NODE_ENV=production MCP_HOST=0.0.0.0 MCP_UNIFI_DATA_DIR=/data
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY examples/plugin examples/plugin
RUN npm link --ignore-scripts --offline --omit=dev && install -d -o 1000 -g 1000 -m 700 /data
USER 1000:1000
VOLUME /data
EXPOSE 3714
HEALTHCHECK --interval=30s --timeout=6s --start-period=15s CMD ["mcp-unifi-healthcheck"]
ENTRYPOINT ["mcp-unifi"]
