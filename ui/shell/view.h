#pragma once

#include "core/server/server_link.h"
#include "ui/theme/theme.h"

#include <QWidget>

namespace Tusk {

/// A place in the window: a view by its name, and what that view should show.
struct Destination
{
    QString view;
    QVariantMap arguments;
};

/// A mark beside a view's name in the sidebar. No text means none.
struct Badge
{
    QString text;
    Tone tone = Tone::Warning;
};

/// One page of the window.
class View : public QWidget
{
    Q_OBJECT

public:
    using QWidget::QWidget;

    /// Shows what a link asks for. Each view's header names the arguments that it takes.
    virtual void open(const QVariantMap & /*arguments*/) {}
    /// What closing would lose, as a sentence; the window asks first unless it is empty.
    virtual QString lossOnClose() const { return {}; }

    /// Gives the keyboard to its focus proxy, or else to its first list or control.
    void takeFocus();

    const QString &status() const { return m_status; }
    /// Sets the text that the status bar shows while this view is current.
    void setStatus(const QString &text);

Q_SIGNALS:
    void statusChanged();
    void badgeChanged(const Tusk::Badge &badge);
    /// Asks for another view of the same server.
    void navigationRequested(const Tusk::Destination &destination);

private:
    QString m_status;
};

/// A kind of view that every server has. Its source file registers it:
///     const bool registered = ViewType::add<SlotsView>({"slots", QT_TR_NOOP("Slots"), 40});
struct ViewType
{
    const char *name;
    const char *title;
    int order = 0;
    bool madeAtOnce = false; ///< For a view that sets a badge; others are made when first shown.
    View *(*create)(ServerLink &) = nullptr;

    template <typename Type>
    static bool add(ViewType type)
    {
        type.create = [](ServerLink &server) -> View * { return new Type(server); };
        all().emplace(type.order, type);
        return true;
    }

    /// Its name, if resources/icons has such a file; otherwise a plain one.
    QString icon() const;

    static std::multimap<int, ViewType> &all();
    static QStringList names();
};

} // namespace Tusk
