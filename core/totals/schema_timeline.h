#pragma once

#include "core/totals/totals.h"

#include <map>

namespace Tusk {

/// Notes each time that a table is described otherwise than before.
class SchemaTimeline
{
public:
    /// Takes an event whose relation lists all of its table's columns.
    void add(const Record &record, const Event &event);
    Totals::Section section() const;

private:
    std::map<std::string, std::shared_ptr<const Relation>> m_known; ///< By OID, or with none by name.
    QList<Totals::Line> m_lines;
    qint64 m_unlisted = 0;
};

/// "added note text", "total: integer → bigint" and so on.
QStringList describeDifferences(const Relation &before, const Relation &after);

} // namespace Tusk
