# The full image has the compiler that better-sqlite3 needs where it has no prebuilt binary.
FROM node:22-bookworm AS build
WORKDIR /app
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
RUN ln -s /app/dist/cli/main.js /usr/local/bin/waybill && install -d -o node -g node -m 700 /data

USER node
ENV NODE_ENV=production WAYBILL_HOST=0.0.0.0 WAYBILL_PORT=8420 WAYBILL_DATA=/data
VOLUME /data
EXPOSE 8420
HEALTHCHECK --interval=10s --start-period=30s CMD ["node", "-e", \
  "fetch(`http://127.0.0.1:${process.env.WAYBILL_PORT}/readyz`).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["waybill"]
CMD ["serve"]
