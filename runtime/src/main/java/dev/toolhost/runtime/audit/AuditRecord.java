package dev.toolhost.runtime.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.runtime.permission.Verdict;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One finished call. It has no place for a result or an error's text, either of which could hold a
 * file's content or the user's answer to a question.
 *
 * @param input what the tool was given, after any rewrite by a hook
 * @param accesses null if the call ended before they were known
 * @param verdict null if the call ended before it was judged
 * @param error null for success
 */
public record AuditRecord(
    String session,
    String frontEnd,
    Path directory,
    String tool,
    JsonNode input,
    @Nullable List<Access> accesses,
    @Nullable Verdict verdict,
    @Nullable ErrorKind error,
    Duration duration,
    @Nullable Path spill) {}
