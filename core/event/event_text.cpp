#include "core/event/event_text.h"

#include "core/text/escaping.h"
#include "protocol/base/text.h"

#include <array>

namespace Tusk {
namespace {

class Summary
{
public:
    Summary(TextBuffer &out, size_t limit) : m_out(out), m_start(out.size()), m_end(m_start + limit) {}

    /// Starts the next part, after a space.
    TextBuffer &part() { return m_out.size() > m_start ? m_out << ' ' : m_out; }
    bool isFull() const { return m_out.size() >= m_end; }

    void text(std::string_view text)
    {
        size_t room = isFull() ? 0 : m_end - m_out.size();
        while (room > 0 && room < text.size() && (text[room] & 0xc0) == 0x80) // Cut between characters.
            --room;
        appendPrintable(m_out, text.substr(0, room));
        if (text.size() > room)
            m_out << "…";
    }

    void labelled(std::string_view label, std::string_view value)
    {
        part() << label;
        text(value);
    }

    void cell(const Cell &cell)
    {
        if (cell.state != Cell::Value) {
            m_out << (cell.state == Cell::Null        ? "NULL"
                      : cell.state == Cell::Unchanged ? "(unchanged TOAST)"
                                                      : "(not sent)");
            return;
        }
        // Quotes keep text apart from the words above, and from the next column.
        std::string_view rest = cell.text;
        if (!rest.empty() && rest != "NULL" && rest.front() != '\'' && rest.find(' ') == std::string_view::npos) {
            text(rest);
            return;
        }
        m_out << '\'';
        for (size_t quote = 0; (quote = rest.find('\'')) != std::string_view::npos && !isFull();
             rest.remove_prefix(quote + 1)) {
            text(rest.substr(0, quote));
            m_out << "''";
        }
        text(rest);
        m_out << '\'';
    }

    void row(const Event &event)
    {
        const std::span<const Cell> cells = event.after.empty() ? event.before : event.after;
        const bool knowsOldRow = !event.after.empty() && !event.before.empty() && !event.beforeIsKey;
        const size_t start = m_out.size();
        for (size_t index = 0; index < cells.size(); ++index) {
            const Column &column = event.relation->columns[index];
            const bool changed = isChanged(event, index);
            // Under identity FULL every column counts as key, so let the first stand for the row.
            const bool namesRow = event.relation->identity == 'f' ? index == 0 : column.isKey;
            if (cells[index].state == Cell::NotSent || (knowsOldRow && !changed && !namesRow))
                continue;
            if (isFull()) {
                part() << "…";
                return;
            }
            appendPrintable(part(), column.name);
            m_out << (changed ? ": " : "=");
            if (changed) {
                cell(event.before[index]);
                m_out << "→";
            }
            cell(cells[index]);
        }
        if (m_out.size() == start)
            part() << "(no values sent)";
    }

private:
    TextBuffer &m_out;
    size_t m_start;
    size_t m_end;
};

void appendTableName(TextBuffer &out, const Relation &relation)
{
    appendPrintable(out, relation.schema);
    appendPrintable(out << '.', relation.name);
}

} // namespace

std::string_view kindLabel(EventKind kind)
{
    static const auto labels = [] {
        std::array<QByteArray, EventKindCount> all;
        for (int index = 0; index < EventKindCount; ++index)
            all.at(index) = toBytes(kindName(EventKind(index))).toUpper().replace('_', ' ');
        return all;
    }();
    return viewOf(labels.at(size_t(kind)));
}

bool isChanged(const Event &event, size_t column)
{
    if (event.before.empty() || event.after.empty())
        return false;
    const Cell &before = event.before[column];
    const Cell &after = event.after[column];
    return before.isKnown() && after.isKnown() && (before.state != after.state || before.text != after.text);
}

void appendSubject(TextBuffer &out, const Event &event)
{
    if (event.relation)
        appendTableName(out, *event.relation);
    for (const Relation *const &relation : event.truncated)
        appendTableName(&relation == event.truncated.data() ? out : out << ", ", *relation);
    if (event.kind == EventKind::Notify)
        appendPrintable(out, event.name);
}

bool isGapInTime(const Event &event)
{
    return event.kind == EventKind::Gap && event.since && !event.endLsn;
}

void appendSummary(TextBuffer &out, const Event &event, size_t limit)
{
    Summary summary(out, limit);
    switch (event.kind) {
    case EventKind::Insert:
    case EventKind::Update:
    case EventKind::Delete: summary.row(event); break;
    case EventKind::Begin:
        if (event.finalLsn)
            (out << "commits at ").write(event.finalLsn);
        break;
    case EventKind::Commit:
    case EventKind::StreamCommit: (out << "ends at ").write(event.endLsn); break;
    case EventKind::Origin: summary.text(event.origin); break;
    case EventKind::Type:
        summary.text(event.content);
        out << '.';
        summary.text(event.name);
        break;
    case EventKind::Relation:
        out << "identity " << event.relation->identityName();
        for (const Column &column : event.relation->columns) {
            if (summary.isFull())
                break;
            out << (&column == event.relation->columns.data() ? "; " : ", ");
            summary.text(column.name + ' ' + column.typeWithModifier());
        }
        break;
    case EventKind::Truncate:
        if (event.cascade)
            summary.part() << "cascade";
        if (event.restartIdentity)
            summary.part() << "restart identity";
        break;
    case EventKind::Message:
        summary.text(event.name);
        summary.labelled(event.transactional ? "· " : "(not transactional) · ", event.content);
        break;
    case EventKind::StreamStart: out << (event.firstSegment ? "first segment" : "next segment"); break;
    case EventKind::StreamStop: break;
    case EventKind::StreamAbort:
        if (event.subXid)
            (out << "subtransaction ").number(event.subXid) << " rolled back";
        else
            out << (event.superseded ? "superseded: it will be sent again from its start"
                                     : "whole transaction rolled back");
        break;
    case EventKind::BeginPrepare:
    case EventKind::Prepare:
    case EventKind::CommitPrepared:
    case EventKind::RollbackPrepared:
    case EventKind::StreamPrepare: summary.labelled("gid ", event.name); break;
    case EventKind::Notify: summary.labelled(event.recovered ? "(recovered) " : "", event.content); break;
    case EventKind::Gap:
        if (isGapInTime(event))
            (out << "since ").write(event.since) << ": ";
        summary.text(event.content);
        break;
    case EventKind::Raw: summary.text(event.content); break;
    }
}

} // namespace Tusk
