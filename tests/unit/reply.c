#include "slurm/reply.h"
#include "test.h"

static void put(Buffer *frame, uint64_t value, size_t size) {
    while (size-- > 0)
        frame->data[frame->size++] = (char)(size < 8 ? value >> (8 * size) : 0);
}

static void put_string(Buffer *frame, const char *text) {
    put(frame, strlen(text) + 1, 4);
    frame->size = stpcpy(frame->data + frame->size, text) + 1 - frame->data;
}

static Buffer frame_begin(Release release, MessageType type) {
    Buffer frame = {arena_alloc(KIB)};

    put(&frame, KIB, 4);
    put(&frame, release << 8, 2);
    put(&frame, release >= RELEASE_23_02 ? 0x40 : 0, 2);
    put(&frame, 0, release < RELEASE_22_05 ? 2 : 0);
    put(&frame, type, 2);
    put(&frame, 0, 10);
    if (release < RELEASE_23_02) {
        put(&frame, AUTH_MUNGE, 4);
        put_string(&frame, "MUNGE:x:");
    }
    return frame;
}

static Reply parsed(MessageType type, Release release, Buffer frame, ConfFiles *files) {
    Reply reply;

    reply_parse(&(Request){type, release}, arena_strndup(frame.data, frame.size), frame.size, &reply, files);
    return reply;
}

/* Also checks that the frame is no good if any of it is missing. */
static Reply parsed_whole(MessageType type, Release release, Buffer frame, ConfFiles *files) {
    for (size_t size = REPLY_PREFIX_SIZE; size < frame.size; size++)
        assert_int_equal(parsed(type, release, (Buffer){frame.data, size}, &(ConfFiles){0}).outcome,
                         OUTCOME_UNCLEAR);
    return parsed(type, release, frame, files);
}

static Outcome outcome_of_code(Release ours, Release theirs, uint32_t code) {
    Buffer frame = frame_begin(theirs, REPLY_CODE);

    put(&frame, code, 4);
    return parsed(REQUEST_CONFIG, ours, frame, NULL).outcome;
}

static Outcome outcome_of_text(const char *text) {
    return parsed(REQUEST_CONFIG, RELEASE_26_05, (Buffer){arena_strdup(text), strlen(text)}, NULL).outcome;
}

static void return_codes(void **state) {
    for (Release release = RELEASE_20_11; release <= RELEASE_26_05; release++) {
        assert_int_equal(outcome_of_code(release, release, 1007), OUTCOME_REJECTED);
        assert_int_equal(outcome_of_code(release, release, 2027), OUTCOME_STANDBY);
        assert_int_equal(outcome_of_code(release, release, 2131), OUTCOME_STANDBY);
        assert_int_equal(outcome_of_code(release, release, 2126), OUTCOME_NO_CONFIGLESS);
        assert_int_equal(outcome_of_code(release, release, 2010), OUTCOME_DECLINED);
        assert_int_equal(outcome_of_code(release, RELEASE_26_05, 13000), OUTCOME_TLS);
    }
}

static void a_refusal_in_another_release(void **state) {
    assert_int_equal(outcome_of_code(RELEASE_26_05, RELEASE_24_11, 1007), OUTCOME_WRONG_VERSION);
    assert_int_equal(outcome_of_code(RELEASE_22_05, RELEASE_24_11, 1007), OUTCOME_WRONG_VERSION);
    assert_int_equal(outcome_of_code(RELEASE_23_02, RELEASE_24_11, 1007), OUTCOME_REJECTED);
}

static void other_protocols(void **state) {
    assert_int_equal(outcome_of_text(""), OUTCOME_CLOSED);
    assert_int_equal(outcome_of_text("hi"), OUTCOME_NOT_SLURM);
    assert_int_equal(outcome_of_text("SSH-2.0-OpenSSH_9.2\r\n"), OUTCOME_NOT_SLURM);
    assert_int_equal(outcome_of_text("HTTP/1.1 400 Bad Request\r\n\r\n"), OUTCOME_NOT_SLURM);
    assert_int_equal(outcome_of_text("HTTP/1.1 405 NOT ALLOWED\r\n\r\nInvalid HTTP method"),
                     OUTCOME_WRONG_VERSION);
}

static void control_status(void **state) {
    for (int since = 0; since < 2; since++) {
        Buffer frame = frame_begin(RELEASE_22_05, REPLY_CONTROL);

        put(&frame, since, 2 + 8);
        assert_int_equal(parsed_whole(REQUEST_CONTROL, RELEASE_22_05, frame, NULL).outcome,
                         since ? OUTCOME_OK : OUTCOME_STANDBY);
        assert_int_equal(parsed(REQUEST_NODE, RELEASE_22_05, frame, NULL).outcome, OUTCOME_UNCLEAR);
    }
}

static void only_files_that_exist_are_fetched(void **state) {
    for (Release release = RELEASE_21_08; release <= RELEASE_26_05; release++) {
        Buffer frame = frame_begin(release, REPLY_CONFIG);
        ConfFiles files = {0};

        put(&frame, 2, 4);
        for (int exists = 0; exists < 2; exists++) {
            put(&frame, exists, 1);
            put(&frame, 0, release >= RELEASE_23_11);
            put_string(&frame, exists ? "slurm.conf" : "gres.conf");
            put_string(&frame, "A=b\n");
        }
        assert_int_equal(parsed_whole(REQUEST_CONFIG, release, frame, &files).outcome, OUTCOME_OK);
        assert_int_equal(files.count, 1);
        LIST_FOREACH(file, files) {
            assert_text(file->name, "slurm.conf");
            assert_text(file->text.data, "A=b\n");
        }
    }
}

static void a_count_is_not_believed(void **state) {
    Buffer frame = frame_begin(RELEASE_26_05, REPLY_CONFIG);

    put(&frame, UINT32_MAX, 4);
    assert_int_equal(parsed(REQUEST_CONFIG, RELEASE_26_05, frame, &(ConfFiles){0}).outcome, OUTCOME_UNCLEAR);
}

static void node_record(void **state) {
    /* The bytes from the state to the start of slurmd when all strings are absent, by release. */
    static const size_t between[] = {88, 96, 98, 106, 106, 112, 112, 112, 112, 116};

    for (Release release = RELEASE_20_11; release <= RELEASE_26_05; release++) {
        Buffer frame = frame_begin(release, REPLY_NODE);

        put(&frame, 1, 4);
        put(&frame, 2000, 8);
        put(&frame, 0xfffffffe, release >= RELEASE_24_11 ? 4 : 0);
        put_string(&frame, "n1");
        put_string(&frame, "host");
        put_string(&frame, "192.0.2.2");
        put(&frame, 0, release >= RELEASE_25_05 ? 12 : 10);
        put(&frame, NODE_DOWN | NODE_DRAIN, 4);
        put(&frame, 0, between[release - RELEASE_20_11]);
        put(&frame, 1000, 8);

        Reply reply = parsed_whole(REQUEST_NODE, release, frame, NULL);
        assert_int_equal(reply.outcome, OUTCOME_OK);
        assert_text(reply.node.name, "n1");
        assert_text(reply.node.address, "192.0.2.2");
        assert_int_equal(reply.node.state, NODE_DOWN | NODE_DRAIN);
        assert_int_equal(reply.node.controller_time, 2000);
        assert_int_equal(reply.node.slurmd_started, 1000);
    }
}

static void slurmd_status(void **state) {
    Buffer frame = frame_begin(RELEASE_24_11, REPLY_SLURMD_STATUS);

    put(&frame, 1000, 8);
    put(&frame, 0, 36);
    put_string(&frame, "n1");

    Reply reply = parsed_whole(REQUEST_SLURMD_STATUS, RELEASE_24_11, frame, NULL);
    assert_text(reply.node.name, "n1");
    assert_int_equal(reply.node.slurmd_started, 1000);

    frame.data[frame.size - 1] = 'x'; /* a string without its NUL */
    assert_int_equal(parsed(REQUEST_SLURMD_STATUS, RELEASE_24_11, frame, NULL).outcome, OUTCOME_UNCLEAR);
}

static void garbage_from_a_worker_is_made_safe(void **state) {
    Reply reply;

    memset(&reply, 0x7f, sizeof(reply));
    reply_sanitize(&reply);
    assert_int_equal(reply.outcome, OUTCOME_UNCLEAR);
    assert_int_equal(reply.node.slurmd_started, 0);
    assert_int_equal(strlen(reply.node.reason), sizeof(reply.node.reason) - 1);
}

TESTS(TEST(return_codes), TEST(a_refusal_in_another_release), TEST(other_protocols), TEST(control_status),
      TEST(only_files_that_exist_are_fetched), TEST(a_count_is_not_believed), TEST(node_record),
      TEST(slurmd_status), TEST(garbage_from_a_worker_is_made_safe))
