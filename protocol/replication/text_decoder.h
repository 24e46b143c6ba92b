#pragma once

#include "platform/system_charset.h"
#include "protocol/replication/plugins.h"

#include <array>
#include <memory_resource>

struct UConverter;

namespace Tusk {

/// What test_decoding and wal2json share. Their messages name their own columns, so a row's Relation holds the
/// columns of that message alone, and decoding never depends on an earlier row.
class TextDecoder : public Decoder
{
public:
    explicit TextDecoder(PluginSetup setup);

    /// Whether this computer can turn text in a database's encoding into UTF-8.
    static bool canRead(const QString &encoding);

protected:
    struct NamedCell
    {
        std::string_view name;
        std::string_view type;
        Cell cell;
        std::string_view source; ///< Its bytes in the message.
    };

    struct RowText
    {
        void clear();

        std::string_view schema;
        std::string_view table;
        std::vector<NamedCell> before;
        std::vector<NamedCell> after;
        std::vector<std::string_view> key;
        bool hasBefore = false;
        bool beforeOmitsNulls = false;
    };

    /// Adds the message's events. If it returns false, the message is shown raw.
    virtual bool parse(const Record &record) = 0;

    Event &addEvent(EventKind kind, Lsn lsn);
    /// Adds m_row as an event.
    Event &addRow(EventKind kind, Lsn lsn);
    /// Adds the table of m_row to a truncate.
    void addTruncated(Event &event);

    /// Room that lives as long as the message's events.
    char *allocate(size_t size) { return static_cast<char *>(m_arena.allocate(size + 1, 1)); }
    /// These plugins write in the database's encoding, whatever the client's is.
    std::string_view toUtf8(std::string_view text)
    {
        return m_charset ? convertBySystem(text) : m_converter ? convert(text) : text;
    }

    std::string_view m_payload;
    RowText m_row;

private:
    /// All that follows from the names in a row.
    struct Shape
    {
        std::shared_ptr<Relation> relation;
        std::vector<size_t> beforeColumns;
        bool beforeIsKey = true;
        Cell::State missingBefore = Cell::NotSent;
    };

    Result<Events> decodeMessage(const Record &record) final;
    const Shape &shapeOfRow();
    Shape makeShape() const;
    std::span<Cell> newCells(size_t count, Cell::State state);
    std::string_view convert(std::string_view text);
    std::string_view convertBySystem(std::string_view text);
    void trace(const QString &heading, const std::vector<NamedCell> &cells);

    PluginSetup m_setup;
    std::unique_ptr<UConverter, void (*)(UConverter *)> m_converter;
    std::unique_ptr<Platform::SystemCharset> m_charset; ///< Goes before m_converter.
    std::array<std::byte, 8192> m_arenaStart;
    std::pmr::monotonic_buffer_resource m_arena{m_arenaStart.data(), m_arenaStart.size()};
    std::vector<Event> m_events;
    std::vector<const Relation *> m_truncated;
    std::string m_signature;
    std::unordered_map<std::string, Shape> m_shapes;
};

} // namespace Tusk
