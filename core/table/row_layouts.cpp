#include "core/table/delimited_text.h"
#include "core/table/table_layout.h"
#include "core/text/escaping.h"
#include "protocol/base/quoting.h"
#include "protocol/base/text.h"

#include <QRegularExpression>

namespace Tusk {
namespace {

using Values = std::span<const Backend::RawValue>;

class DelimitedLayout : public TableWriter::Layout
{
public:
    DelimitedLayout(char separator, bool guardsFormulas) : m_separator(separator), m_guardsFormulas(guardsFormulas) {}

    void header(TextBuffer &out) override
    {
        for (qsizetype column = 0; column < columns.size(); ++column)
            field(out, column, viewOf(columns[column].name.toUtf8()), m_guardsFormulas);
        out << '\n';
    }

    Status row(TextBuffer &out, Values values) override
    {
        for (qsizetype column = 0; column < std::ssize(values); ++column)
            field(out, column, values[column].value_or(std::string_view()),
                  m_guardsFormulas && !columns.at(column).isNumeric);
        if (!values.empty())
            out << '\n';
        return {};
    }

private:
    void field(TextBuffer &out, qsizetype column, std::string_view text, bool guarded) const
    {
        if (column > 0)
            out << m_separator;
        if (guarded)
            appendSpreadsheetField(out, text, m_separator);
        else
            appendDelimitedField(out, text, m_separator);
    }

    char m_separator;
    bool m_guardsFormulas;
};

class JsonLinesLayout : public TableWriter::Layout
{
public:
    void header(TextBuffer &) override
    {
        QSet<QString> given;
        for (const TableColumn &column : columns)
            given.insert(column.name);

        m_keys.clear();
        QSet<QString> taken;
        for (const TableColumn &column : columns) {
            QString name = column.name; // Readers keep only one value of a repeated key, so number the repeats.
            for (int repeat = 2; taken.contains(name) || (repeat > 2 && given.contains(name)); ++repeat)
                name = column.name + '_' + QString::number(repeat);
            taken.insert(name);
            TextBuffer key;
            appendJsonString(key << (m_keys.empty() ? "" : ","), viewOf(name.toUtf8()));
            m_keys.emplace_back((key << ':').view());
        }
    }

    Status row(TextBuffer &out, Values values) override
    {
        const size_t start = out.size();
        out << '{';
        for (size_t column = 0; column < values.size(); ++column) {
            out << m_keys[column];
            if (!values[column]) {
                out << "null";
            } else if (!appendJsonString(out, *values[column])) {
                out.truncate(start);
                return fail(Error::Kind::Input,
                            tr("A value of column %1 is not UTF-8, which JSON cannot hold.")
                                .arg(columns.at(qsizetype(column)).name),
                            tr("CSV keeps the bytes as they are."));
            }
        }
        out << "}\n";
        return {};
    }

private:
    std::vector<std::string> m_keys;
};

class MarkdownLayout : public TableWriter::Layout
{
public:
    void header(TextBuffer &out) override
    {
        for (const TableColumn &column : columns)
            cell(out, viewOf(column.name.toUtf8()));
        out << "|\n";
        for (const TableColumn &column : columns)
            out << (column.isNumeric ? "| ---: " : "| --- ");
        out << "|\n";
    }

    Status row(TextBuffer &out, Values values) override
    {
        for (const Backend::RawValue &value : values) {
            if (value)
                cell(out, *value);
            else
                out << "| *NULL* ";
        }
        out << "|\n";
        return {};
    }

private:
    static void cell(TextBuffer &out, std::string_view text)
    {
        out << "| ";
        for (const char character : text) {
            if (character == '\n')
                out << "<br>";
            else if (std::string_view("\\|*_`[]<>&~!$").find(character) != std::string_view::npos)
                out << '\\' << character;
            else if (character != '\r')
                out << character;
        }
        out << ' ';
    }
};

class InsertLayout : public TableWriter::Layout
{
public:
    explicit InsertLayout(QString target) : m_target(std::move(target)) {}

    void header(TextBuffer &) override
    {
        QStringList names;
        for (const TableColumn &column : columns)
            names.append(quoteIdentifier(column.name));
        m_opening = QString("INSERT INTO %1 (%2) VALUES (").arg(m_target, names.join(", ")).toUtf8();
    }

    Status row(TextBuffer &out, Values values) override
    {
        static const QRegularExpression plainNumber(R"(\A(-?[1-9]\d*|0)(\.\d+)?\z)");
        QStringList literals;
        for (qsizetype column = 0; column < std::ssize(values); ++column) {
            const QString text = toQString(values[column].value_or("NULL"));
            const bool isBare = !values[column] || (columns.at(column).isNumeric && text.contains(plainNumber));
            literals.append(isBare ? text : quoteLiteral(text));
        }
        out << viewOf(m_opening) << viewOf(literals.join(", ").toUtf8()) << ");\n";
        return {};
    }

private:
    QString m_target;
    QByteArray m_opening;
};

} // namespace

std::unique_ptr<TableWriter::Layout> delimitedLayout(char separator, bool guardsFormulas)
{
    return std::make_unique<DelimitedLayout>(separator, guardsFormulas);
}

std::unique_ptr<TableWriter::Layout> jsonLinesLayout()
{
    return std::make_unique<JsonLinesLayout>();
}

std::unique_ptr<TableWriter::Layout> markdownLayout()
{
    return std::make_unique<MarkdownLayout>();
}

std::unique_ptr<TableWriter::Layout> insertLayout(const QString &target)
{
    return std::make_unique<InsertLayout>(target);
}

} // namespace Tusk
