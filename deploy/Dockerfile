# A farm server. Agents belong on the machines that have the phones.
# This file has never been built: no container engine was at hand. See docs/farm.md.
#
# In an unpacked Linux release:
#   docker build -f deploy/Dockerfile -t tapfarm .
#   docker run --rm -v tapfarm:/data tapfarm token create admin --scope admin --data /data
#   docker run -d --restart unless-stopped -v tapfarm:/data -p 7070:7070 tapfarm
FROM alpine:3.22
RUN adduser -D -u 10001 tapfarm && install -d -m 0700 -o tapfarm /data
COPY tapfarm /usr/local/bin/tapfarm
USER 10001
VOLUME /data
EXPOSE 7070
ENTRYPOINT ["tapfarm"]
CMD ["serve", "--listen", "0.0.0.0:7070", "--data", "/data"]
