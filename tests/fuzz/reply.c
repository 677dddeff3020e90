/* One byte picks the request and one the release. The rest is what the peer sends. */

#include "slurm/reply.h"
#include "fuzz.h"

void fuzz_one(const char *data, size_t size) {
    static const MessageType types[] = {REQUEST_CONFIG, REQUEST_NODE, REQUEST_CONTROL, REQUEST_SLURMD_STATUS,
                                        REQUEST_PERSISTENT};
    ConfFiles files = {0};
    Reply reply;

    if (size < 2)
        return;

    Request request = {.type = types[(uint8_t)data[0] % ELEMENTSOF(types)],
                       .release = RELEASE_20_11 + (uint8_t)data[1] % (RELEASE_26_05 - RELEASE_20_11 + 1)};
    reply_parse(&request, data + 2, size - 2, &reply, &files);

    REQUIRE(reply.outcome <= OUTCOME_OK);
    REQUIRE(strlen(reply.node.name) < sizeof(reply.node.name));
    REQUIRE(strlen(reply.node.address) < sizeof(reply.node.address));
    REQUIRE(strlen(reply.node.reason) < sizeof(reply.node.reason));
    REQUIRE(files.count <= CONF_FILES_MAX);
    LIST_FOREACH(file, files)
        REQUIRE(strlen(file->name) < size + sizeof("slurm.conf") && file->text.data[file->text.size] == '\0');
}
