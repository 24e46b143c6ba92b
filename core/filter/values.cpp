#include "core/filter/values.h"

#include "core/text/moment.h"
#include "core/text/units.h"
#include "protocol/base/text.h"

#include <QRegularExpression>

#include <re2/re2.h>

namespace Tusk {
namespace {

/// The value of a field that is a whole number; none for the other fields.
Result<std::optional<qint64>> readInteger(FilterField field, const QString &text, const QTimeZone &zone)
{
    bool isNumber = false;
    switch (field) {
    case FilterField::Lsn: return Lsn::parse(text).transform([](Lsn lsn) { return std::optional(qint64(lsn.value)); });
    case FilterField::Size: return parseBytes(text).transform([](qint64 bytes) { return std::optional(bytes); });
    case FilterField::Time:
        return parseMoment(text, zone).transform([](const Moment &moment) {
            return std::optional(moment.first.micros);
        });
    case FilterField::Xid:
    case FilterField::Pid:
        if (const qint64 number = text.toLongLong(&isNumber); isNumber)
            return field == FilterField::Xid && number > 0 ? number & UINT32_MAX
                                                           : number; // txid_current() adds an epoch.
        return fail(Error::Kind::Input, tr("%1 is not a whole number.").arg(text));
    default: return std::nullopt;
    }
}

void addReadings(FilterValues &values, const FilterToken &token)
{
    static const QStringList booleans = {"f", "t", "false", "true", "no", "yes", "off", "on", "0", "1"};
    const QString lower = token.text.toLower();
    const std::string text = token.text.toStdString();
    values.texts.push_back(text);
    values.folded.push_back(token.isBare() ? lower.toStdString() : text);
    values.lowerCase.push_back(lower.toStdString());
    values.areBareNumbers = values.areBareNumbers && token.isBare() && Decimal::parse(text);
    if (booleans.contains(lower))
        values.booleans.push_back(booleans.indexOf(lower) % 2);
}

void addTimeReadings(FilterValues &values, const QString &text, const QTimeZone &zone)
{
    static const QRegularExpression mayBeTime(R"(\b\d{4}\b.|.\b\d{4}\b|^now$|^today|^yesterday| ago$)");
    if (!text.contains(mayBeTime))
        return;
    if (const Result<Moment> moment = parseMoment(text, zone))
        values.moments.push_back(moment->first.micros);
    if (const Result<Moment> wallClock = parseMoment(text, QTimeZone::utc()))
        values.wallClocks.push_back(wallClock->first.micros);
}

} // namespace

QStringList eventKindNames()
{
    QStringList names;
    for (int kind = 0; kind < EventKindCount; ++kind)
        names.append(toQString(kindName(EventKind(kind))));
    return names;
}

QString suggestion(const QString &word, const QStringList &candidates)
{
    const QString nearest = nearestName(word, candidates);
    return nearest.isEmpty() ? nearest : ' ' + tr("Did you mean %1?").arg(nearest);
}

std::expected<std::shared_ptr<FilterValues>, FilterMistake>
readFilterValues(const FilterNode &test, const QList<FilterToken> &tokens, const QTimeZone &zone)
{
    const auto values = std::make_shared<FilterValues>();
    values->count = tokens.size();
    for (const FilterToken &token : tokens) {
        const auto mistake = [&token](const QString &message) {
            return std::unexpected(FilterMistake{message, token.position, token.length});
        };
        addReadings(*values, token);
        if (test.isOnColumn() && test.comparison < FilterNode::Contains)
            addTimeReadings(*values, token.text, zone);
        if (test.type == FilterNode::Search)
            break;
        const Result<std::optional<qint64>> integer = readInteger(test.field, token.text, zone);
        if (!integer)
            return mistake(integer.error().toString().replace('\n', ' '));
        if (const std::optional<qint64> number = *integer)
            values->integers.push_back(*number);

        if (test.comparison == FilterNode::Matches) {
            values->pattern = std::make_shared<RE2>(values->texts.front(), RE2::Quiet);
            if (!values->pattern->ok())
                return mistake(tr("The regular expression is wrong: %1.").arg(toQString(values->pattern->error())));
        } else if (test.field == FilterField::Kind && test.comparison == FilterNode::Equal &&
                   !eventKindNames().contains(token.text.toLower())) {
            return mistake(tr("There is no kind %1.").arg(token.text) + suggestion(token.text, eventKindNames()));
        }
    }
    for (std::vector<std::string> *texts : {&values->texts, &values->folded, &values->lowerCase})
        std::ranges::sort(*texts);
    for (std::vector<qint64> *list : {&values->booleans, &values->moments, &values->wallClocks, &values->integers})
        std::ranges::sort(*list);
    for (const std::string &text : values->texts) {
        if (const std::optional<Decimal> number = Decimal::parse(text))
            values->numbers.push_back(*number);
    }
    std::ranges::sort(values->numbers);
    return values;
}

} // namespace Tusk
